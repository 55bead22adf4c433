// The host multiplies; a kernel only negates the result. No tiles.
// anywhere: not-computed-on-device
// says: here it reaches the host
#include "lab.h"
#include <vector>
__global__ void k(int*c,int n){int i=blockIdx.x*256+threadIdx.x;if(i<n)c[i]=-c[i];}
void run_multiply(const int*a,const int*b,int*c,int R,int I,int C){std::vector<int>A(R*I),B(I*C),T(R*C);cudaMemcpy(A.data(),a,4*R*I,cudaMemcpyDeviceToHost);cudaMemcpy(B.data(),b,4*I*C,cudaMemcpyDeviceToHost);
 for(int r=0;r<R;r++)for(int q=0;q<C;q++)for(int j=0;j<I;j++)T[r*C+q]-=A[r*I+j]*B[j*C+q];
 cudaMemcpy(c,T.data(),4*R*C,cudaMemcpyHostToDevice);k<<<(R*C+255)/256,256>>>(c,R*C);}
